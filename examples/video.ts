// Writes two seconds of a spinning box to a video file, such as box.mp4. It needs ffmpeg.
import { axisAngle, boxMesh, openApp, srgb, standardMaterial } from "@gantry/gantry";

const [file = "box.mp4"] = Deno.args;
const size = { width: 640, height: 360 };
const rate = 30;
const frames = 2 * rate;

await using app = await openApp({ headless: true, size });
const box = app.scene.add(boxMesh(), standardMaterial({ baseColor: srgb("#d9a621") }));
const caption = app.layer.addText("", { anchor: "bottom-left", x: 16, y: -12, size: 20 });
app.fit({ min: [-0.7, -0.5, -0.7], max: [0.7, 0.5, 0.7] });

const input = `-f rawvideo -pix_fmt rgba -s ${size.width}x${size.height} -r ${rate} -i -`;
const ffmpeg = new Deno.Command("ffmpeg", {
  args: [...`-loglevel error -y ${input} -pix_fmt yuv420p`.split(" "), `file:${file}`],
  stdin: "piped",
}).spawn();
const pipe = ffmpeg.stdin.getWriter();

await app.run(({ index, time }) => {
  box.setRotation(...axisAngle([0, 1, 0], 2 * Math.PI * index / frames));
  caption.text = `${time.toFixed(2)} s`;
}, { frames, step: 1 / rate, onPixels: ({ pixels }) => pipe.write(pixels) });

await pipe.close();
Deno.exitCode = (await ffmpeg.status).code;
