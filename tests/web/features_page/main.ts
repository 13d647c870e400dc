/** One page for several features, so that their tests share a bundle and a browser. */

import { openPlayer } from "./animation.ts";
import { openTiles } from "./extending.ts";
import { showLetter } from "./layer.ts";
import { compare } from "./optimisations.ts";

Object.assign(globalThis, { compare, openPlayer, openTiles, showLetter });
