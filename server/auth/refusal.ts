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
  return new Refusal(503, 'The cluster’s API server is not answering whyz.');
}

/** The API server is up, and the fault is in how whyz was installed. */
export function mayNotCheck(): Refusal {
  return new Refusal(
    503,
    'The API server refuses whyz’s own account, which must be able to create tokenreviews and subjectaccessreviews.',
  );
}
