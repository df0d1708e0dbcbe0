export type PodUnreachableKind = 'refused' | 'timeout' | 'too-large' | 'garbage' | 'forbidden' | 'no-route';

export type PodPermission = 'pods/proxy' | 'pods/portforward';

/** A pod gave no usable answer. The message is one sentence, fit for the screen. */
export class PodUnreachable extends Error {
  override readonly name = 'PodUnreachable';

  constructor(
    readonly kind: PodUnreachableKind,
    message: string,
    /** Any one of them would open a route. Empty unless the kind is `forbidden`. */
    readonly missingPermissions: PodPermission[] = [],
  ) {
    super(message);
  }
}
