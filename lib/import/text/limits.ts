const MiB = 1024 * 1024;

export const limits = {
  /** A file within both of these may hold kubectl's output. A larger one is read as a log. */
  documentChars: 16 * MiB,
  documentLines: 500_000,
  /** For a file that opens as JSON objects or as a log export. */
  large: { chars: 192 * MiB, lines: 4_000_000 },
  lineChars: 64 * 1024,
  /** A longer line is cut only after redaction has seen this much more, so that no secret is halved. */
  lineMargin: 8 * 1024,
  recordLines: 1000,
  decompressedBytes: 4096 * MiB,
  logs: 32,
  /** Where a marker or a label names each container, and no prefix has to be guessed. */
  namedLogs: 20_000,
  /** The prefixes of a stretch of log are learnt from its start. */
  sampleLines: 2000,
  sampleChars: MiB,
  prefixes: 6,
} as const;
