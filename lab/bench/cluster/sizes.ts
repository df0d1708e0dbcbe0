/** The ordinary pods of the shared cluster, which grows from the one to the other. */
export const SIZES = { small: 5_000, large: 50_000 };

export function podsText(pods: number): string {
  return `${pods.toLocaleString('en-US')} pods`;
}
