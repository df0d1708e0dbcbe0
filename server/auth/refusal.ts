/** Ends a request with this status. The message is sent as it is, so it never holds a name. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly status: 400 | 401 | 403 | 404 | 413 | 414 | 429 | 503,
    message: string,
  ) {
    super(message);
  }
}

export function cannotCheck(): Refusal {
  return new Refusal(503, 'whyz cannot ask the API server what you may see. Its own output says why.');
}
