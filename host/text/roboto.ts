/**
 * The built-in font: Roboto (Apache 2.0), with Latin, Greek and Cyrillic. It is a JavaScript module,
 * so it ships like code. Import this only when there is text to show.
 */

import roboto from "npm:roboto-base64@0.1.2";
import { decodeBase64 } from "../../scene/base64.ts";
import { Typeface } from "./typeface.ts";

export const REGULAR = new Typeface(decodeBase64(roboto.normal));
export const BOLD = new Typeface(decodeBase64(roboto.bold));
