/**
 * Ways to draw less. Each is used wherever possible if true, never if false, and by default where
 * it saves time.
 */
export interface Optimisations {
  /** Whether different meshes share a buffer and a draw. */
  readonly pooling?: boolean;
  /**
   * Whether meshes are simplified, on other threads, and drawn as coarsely as an error of one pixel
   * allows. Those meshes are pooled.
   */
  readonly levelsOfDetail?: boolean;
  /** Whether objects that others hide are skipped, which changes no pixel. */
  readonly occlusion?: boolean;
}
