// A pod for tests: it logs every connection and request that it gets, one JSON object a line.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { TLSSocket } from 'node:tls';

export interface Heard {
  port: number;
  /** Absent for a connection. */
  request?: { method: string; url: string; headers: string[]; clientCertificate: boolean };
}

const { CERT: cert, KEY: key, REDIRECT_TO: location } = process.env;
const log = (heard: Heard): void => console.log(JSON.stringify(heard));

function answer(request: IncomingMessage, response: ServerResponse): void {
  const { method = '', url = '', rawHeaders: headers, socket } = request;
  const clientCertificate = socket instanceof TLSSocket && socket.getPeerX509Certificate() !== undefined;
  log({ port: socket.localPort ?? 0, request: { method, url, headers, clientCertificate } });
  if (url.startsWith('/metrics') && !request.headers.authorization) {
    response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
  } else {
    response.writeHead(307, { location }).end();
  }
}

const secure = createSecureServer({ cert, key, requestCert: true, rejectUnauthorized: false }, answer);
for (const [server, port] of [
  [createServer(answer), 8080],
  [secure, 8443],
] as const) {
  server.on('connection', () => log({ port })).listen(port);
}
process.on('SIGTERM', () => process.exit());
