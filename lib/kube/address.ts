/** Where a server listens. The host is reduced to one bit, since whyz only ever contacts the pod. */
export interface ListenAddress {
  port: number;
  loopback: boolean;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.(25[0-5]|(2[0-4]|1\d|[1-9])?\d)){3}|::1|\[::1\])$/i.test(host);
}

/** Reads `8080`, `:8080`, `127.0.0.1:8080`, `[::]:8080` or `http://host:8080`. Port 0 is not an address. */
export function parseAddress(text: string): ListenAddress | null {
  const match = /^(?:https?:\/\/)?(?:(.*):)?(\d{1,5})\/?$/.exec(text.trim());
  const port = Number(match?.[2]);
  if (!match || port < 1 || port > 65535) return null;
  return { port, loopback: isLoopback(match[1] ?? '') };
}
