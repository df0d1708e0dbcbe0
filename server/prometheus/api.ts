/** Anything with Prometheus's query API. */
export interface PrometheusApi {
  /** For the screen. It holds no credential. */
  name: string;
  /** The body of an answer from `/api/v1/query`. */
  query(parameters: Record<string, string>, signal: AbortSignal): Promise<unknown>;
}
