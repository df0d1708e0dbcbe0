export const authModes = ['none', 'kubernetes', 'proxy'] as const;
export type AuthMode = (typeof authModes)[number];

/** The answer of `/api/session`. */
export interface SessionStatus {
  auth: AuthMode;
  /** Null when nobody is signed in, and always with `none`. */
  user: string | null;
}
