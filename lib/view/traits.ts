/** What code outside a rule may need to know of its finding. Each rule declares its own. */
export interface Traits {
  /** Something outside the pod may end it, so `whyz wait` bears with it this long, however often it crashes. */
  mayClearWithinMs?: number;
  /** It would have stopped any revision, so it does not count against one. */
  hitsAnyRevision?: true;
  /** The process is alive and stuck, so its stack is worth having. */
  isHang?: true;
  /** A warning with the same subject would only say it again. */
  saysItsWarnings?: true;
  /** The start says more about it than the present does. */
  isAboutStart?: true;
  /** Its queue says more than its sync does. */
  isAboutQueue?: true;
  /** Ends "3 controllers …" where several fail on one thing. It may hold SUBJECT, or HOST for the subject's. */
  shared?: string;
}
