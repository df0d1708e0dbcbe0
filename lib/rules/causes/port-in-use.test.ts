import { expect, test } from 'vitest';
import { verdictOn } from '../../testing/last-error';

test.each([
  ['listen udp 0.0.0.0:7946: bind: address already in use', '0.0.0.0:7946'],
  ['listen tcp [::]:9443: bind: address already in use', '[::]:9443'],
  ['listen unix /run/agent.sock: bind: address already in use', '/run/agent.sock'],
  ['Error: listen EADDRINUSE: address already in use :::3000', ':3000'],
  [
    "OSError: [Errno 98] error while attempting to bind on address ('0.0.0.0', 8080): address already in use",
    ':8080',
  ],
  ['Web server failed to start. Port 8443 was already in use.', ':8443'],
  ['java.net.BindException: Address in use', 'Address in use'],
  ['Os { code: 98, kind: AddrInUse, message: "Address in use" }', 'AddrInUse'],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('port-in-use');
  expect(told).toContain(named);
});

test.each([
  'listen tcp :443: bind: permission denied',
  'listen tcp 192.0.2.9:8080: bind: cannot assign requested address',
  'volume data is already in use',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('port-in-use');
});
