/**
 * The GPU panel. This module brings the font with it, so import it only when there is something
 * to show.
 *
 * @module
 */

export { Panel, type PanelState } from "./panel.ts";
