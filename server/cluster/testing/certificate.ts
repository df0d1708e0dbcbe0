import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

export interface Certificate {
  cert: string;
  key: string;
}

const ECDSA_WITH_SHA256 = sequence(der(0x06, Buffer.from('2a8648ce3d040302', 'hex')));
const COMMON_NAME = der(0x06, Buffer.from('550403', 'hex'));
const VERSION_3 = der(0xa0, der(0x02, Buffer.of(2)));
const BASIC_CONSTRAINTS = der(0x06, Buffer.from('551d13', 'hex'));
const IS_AUTHORITY = der(
  0xa3,
  sequence(sequence(BASIC_CONSTRAINTS, der(0x04, sequence(der(0x01, Buffer.of(0xff)))))),
);

/** Made on the spot, so that the repository holds no private key and the tests need no tool. */
export function selfSigned(commonName: string): Certificate {
  return certificateOf(commonName, null);
}

/** It may sign others in turn. */
export function signedBy(issuer: Certificate, commonName: string): Certificate {
  return certificateOf(commonName, issuer);
}

function nameOf(commonName: string): Buffer {
  return sequence(der(0x31, sequence(COMMON_NAME, der(0x0c, Buffer.from(commonName)))));
}

function certificateOf(commonName: string, issuer: Certificate | null): Certificate {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const name = nameOf(commonName);
  const validity = sequence(
    der(0x17, Buffer.from('200101000000Z')),
    der(0x18, Buffer.from('21000101000000Z')),
  );
  const serial = der(0x02, Buffer.of(1));
  const subjectKey = publicKey.export({ type: 'spki', format: 'der' });
  const issuerName = issuer ? nameOf(new X509Certificate(issuer.cert).subject.slice('CN='.length)) : name;
  const fields = [serial, ECDSA_WITH_SHA256, issuerName, validity, name, subjectKey];
  const body = issuer ? sequence(VERSION_3, ...fields, IS_AUTHORITY) : sequence(...fields);
  const signature = der(0x03, Buffer.concat([Buffer.of(0), sign('sha256', body, issuer?.key ?? privateKey)]));
  return {
    cert: new X509Certificate(sequence(body, ECDSA_WITH_SHA256, signature)).toString(),
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}

function sequence(...parts: Buffer[]): Buffer {
  return der(0x30, Buffer.concat(parts));
}

function der(tag: number, content: Buffer): Buffer {
  const { length } = content;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.of(tag, ...size), content]);
}
