import { SceneError } from "./error.ts";

/** How an object, or all of a model's, takes part in shadows. */
export interface ShadowRoles {
  /** Whether it blocks the lights that have shadows; true by default. */
  castsShadow: boolean;
  /** Whether shadows fall on it; true by default. */
  receivesShadow: boolean;
}

export const SHADOW_ROLES = ["castsShadow", "receivesShadow"] as const;

export function checkShadowRole(role: keyof ShadowRoles, value: boolean): void {
  if (typeof value === "boolean") return;
  throw new SceneError("invalid-value", `Cannot set ${role} to ${value}: give true or false`);
}

export function checkShadowRoles(options: Partial<ShadowRoles>): void {
  for (const role of SHADOW_ROLES) {
    if (options[role] !== undefined) checkShadowRole(role, options[role]);
  }
}

export function applyShadowRoles(target: ShadowRoles, options: Partial<ShadowRoles>): void {
  if (options.castsShadow === false) target.castsShadow = false;
  if (options.receivesShadow === false) target.receivesShadow = false;
}
