import { type Bounds, type Camera, type Model, type PlacedModel, Scene } from "../common_api.ts";
import { dimLights } from "./dimming.ts";
import { refuseWarnings } from "./warnings.ts";

/** What a viewer shows: a model in a scene of its own, or any scene of yours. */
export interface Stage {
  /** What is drawn. */
  readonly scene: Scene;
  /** What is framed, if there is no model; by default the scene's visible objects. */
  readonly bounds?: Bounds;
  /** A point of view to follow until the user moves the camera. */
  readonly camera?: Camera;
  /** Samples per pixel; 4 by default. */
  readonly samples?: 1 | 4;
  /** The model, with its lights as they shine here. */
  readonly model?: Model;
  /** That model in the scene. */
  readonly placed?: PlacedModel;
  /** Is called before each frame, with the seconds since the run began. */
  update?(seconds: number): void;
}

/** How a model is put on a {@link Stage}. A name may be in any letter case. */
export interface StageOptions {
  /**
   * Whether lights that would burn the picture out are dimmed. By default they are, except while a
   * viewer shows the model in an `Environment`.
   */
  readonly dimLights?: boolean;
  /** Whether it gets a floor that shows only its shadow. Default false. */
  readonly ground?: boolean;
  /** The name of a material variant to show. */
  readonly variant?: string;
  /** The name or index of a clip to loop. By default it keeps its default pose. */
  readonly animation?: string | number;
  /** The second at which that clip starts; 0 by default. */
  readonly time?: number;
  /** Whether a model with warnings is refused. Default false. */
  readonly strict?: boolean;
}

/** The models as they were given, of the stages whose dimming is left to the viewer. */
const undimmed = new WeakMap<PlacedModel, Model>();

/**
 * Puts a model in a scene of its own, as the command does. It needs no GPU.
 *
 * @throws {SceneError} for a variant or a clip that the model lacks.
 * @throws {StrictError} for a warning under `strict`.
 */
export function stageModel(source: Model, options: StageOptions = {}): Stage {
  const { variant, animation, time } = options;
  if (options.strict) refuseWarnings(source.name, source.warnings);
  const model = options.dimLights === false ? source : dimLights(source);
  const { bounds } = model;
  const scene = new Scene();
  const placed = scene.addModel(model);
  if (options.dimLights === undefined) undimmed.set(placed, source);
  if (variant !== undefined) placed.variant = nameMeant(placed.variants, variant);
  if (animation !== undefined) {
    const names = placed.animations.map(({ name }) => name);
    placed.play(typeof animation === "string" ? clipMeant(names, animation) : animation, { time });
  }
  if (options.ground && bounds) scene.addGround({ bounds });
  return { scene, bounds, model, placed };
}

/**
 * The same stage with its model's lights dimmed or not, unless `stageModel` was told which. Clips
 * may animate the lights, so the whole model is placed again, in the same variant and pose.
 */
export function withDimming(stage: Stage, isWanted: boolean): Stage {
  const { scene, placed: old } = stage;
  const source = old && undimmed.get(old);
  if (!source) return stage;
  const model = isWanted ? dimLights(source) : source;
  if ((model === source) === (stage.model === source)) return stage;
  const placed = scene.addModel(model);
  undimmed.set(placed, source);
  placed.variant = old.variant;
  const [playback] = old.playbacks;
  if (playback) {
    const { clip, time, speed, loop, paused } = playback;
    placed.play(old.animations.indexOf(clip), { time, speed, loop }).paused = paused;
  }
  old.remove();
  return { ...stage, model, placed };
}

/** A name that is not there is left for the model to refuse. */
function nameMeant(names: readonly string[], given: string): string {
  if (names.includes(given)) return given;
  return names.find((name) => name.toLowerCase() === given.toLowerCase()) ?? given;
}

/** Digits are an index, unless they are a clip's name. */
function clipMeant(names: readonly string[], given: string): string | number {
  const isIndex = /^\s*\d+\s*$/.test(given) && !names.includes(given);
  return isIndex ? Number(given) : nameMeant(names, given);
}
