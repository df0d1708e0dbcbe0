import type { ApiClient } from '../../cluster/api';

/** The ordinary workloads around the controllers. */
export class Crowd {
  pods = 0;

  constructor(private readonly api: ApiClient) {}

  growTo(pods: number): Promise<void> {
    return Promise.reject(new Error(`Cannot grow to ${pods} pods yet.`));
  }
}
