/** What a process is made to believe. A test writes it, and each imitating process reads it. */

export interface Card {
  readonly name: string;
  readonly class: "discrete" | "integrated" | "cpu";
  readonly vendorId?: number;
  readonly deviceId?: number;
  readonly memoryBytes?: number;
  /** The ticks in a second of its clock. Without it, asking fails. */
  readonly frequency?: number;
  /** Its driver is too old for Direct3D 12. */
  readonly noD3d12?: boolean;
  /** Its shader compiler refuses every render pipeline. */
  readonly refusesShaders?: boolean;
}

export interface Setting {
  readonly os: "darwin" | "windows";
  /** The adapters of Metal or DX12, in the system's order. */
  readonly cards: readonly Card[];
  /** Whether Windows has a Vulkan loader. */
  readonly vulkan?: boolean;
  /** How many processor cores it has. */
  readonly cores?: number;
  /** How long each request for one of the cards takes. */
  readonly requestMs?: number;
}

/** Names the folder that holds `setting.json`, `log` and, while the window is covered, `covered`. */
export const FOLDER_VARIABLE = "IMITATION_FOLDER";
