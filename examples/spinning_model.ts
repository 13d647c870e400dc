// A window with a lit, spinning model. Give it the path of a .glb or .gltf file.
import { axisAngle, loadModel, openApp } from "@gantry/gantry";

await using app = await openApp({ title: "Spinning model" });
const model = app.scene.addModel(await loadModel(Deno.args[0]));
app.fit();
await app.run(({ time }) => model.setRotation(...axisAngle([0, 1, 0], time)));
