// Levels of detail are built on other threads, which must not outlast their use.
import { Mesh, Scene, standardMaterial } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { ballData } from "./random_scenes.ts";
import { recordingStage } from "./stage.ts";

/** Follows the workers that start while it lives. */
function watchWorkers() {
  const Original = Worker;
  const firstJob = Promise.withResolvers<void>();
  const running = new Set<Worker>();
  const jobs: unknown[] = [];
  globalThis.Worker = class extends Original {
    override postMessage(job: unknown, arrays?: Transferable[] | StructuredSerializeOptions) {
      running.add(this);
      jobs.push(job);
      firstJob.resolve();
      super.postMessage(job, arrays as Transferable[]);
    }
    override terminate() {
      running.delete(this);
      super.terminate();
    }
  };
  const restore = () => void (globalThis.Worker = Original);
  return { running, jobs, firstJob: firstJob.promise, [Symbol.dispose]: restore };
}

type Stage = ReturnType<typeof recordingStage>;

const INTERRUPTIONS: Record<string, (stage: Stage, scene: Scene) => unknown> = {
  "the renderer closes": ({ renderer }) => renderer.close(),
  "another scene is drawn": ({ frame }) => frame(new Scene()),
  "the device is lost": ({ device, frame, renderer }, scene) => {
    device.failNext("device-lost");
    assert.throws(() => frame(scene), { code: "device-lost" });
    renderer.close();
  },
};

for (const [what, interrupt] of Object.entries(INTERRUPTIONS)) {
  Deno.test(`simplifying ends quietly when ${what}`, async () => {
    using workers = watchWorkers();
    await using stage = recordingStage(undefined, { levelsOfDetail: true });
    const scene = new Scene();
    for (let i = 0; i < 5; i++) scene.add(new Mesh(ballData(16)), standardMaterial());
    stage.frame(scene);
    await workers.firstJob;
    interrupt(stage, scene);
    await stage.renderer.settled();
    assert.deepEqual([workers.running.size, workers.jobs.length], [0, 1]);
    assert.deepEqual(stage.warnings, []);
  });
}
