import { Refusal } from '../auth/refusal';

/** Counts what is in use, for each user and in all. */
export class Slots {
  private readonly holders: (string | null)[] = [];

  constructor(
    private readonly what: string,
    private readonly size: { perUser: number; inAll: number },
  ) {}

  /** Returns what frees the slot. With no sign-in there is no user, and only the total counts. */
  take(user: string | null): () => void {
    const own = user === null ? 0 : this.holders.filter((holder) => holder === user).length;
    if (own >= this.size.perUser || this.holders.length >= this.size.inAll)
      throw new Refusal(429, `Too many ${this.what} at once. Try again shortly.`);
    this.holders.push(user);
    return () => void this.holders.splice(this.holders.indexOf(user), 1);
  }
}
