/** Gantry the plain way: one object per thing, through the public API. */
import { competeAsGantry } from "./gantry_renderer.ts";
import { GantryScene } from "./gantry_scene.ts";

await competeAsGantry((stage) => new GantryScene(stage));
