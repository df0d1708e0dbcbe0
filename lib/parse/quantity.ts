const QUANTITY =
  /^([+-]?(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}))(?:([KMGTPE])i|[eE]([+-]?\d{1,3})|([numkMGTPE]))?$/;
const DECIMAL_EXPONENT: Record<string, number> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};

/** A Kubernetes resource quantity, such as `128Mi` or `500m`, in base units. */
export function parseQuantity(text: string): number | null {
  const match = QUANTITY.exec(text);
  if (!match) return null;
  const [, digits, binary, exponent, decimal] = match;
  const value = binary
    ? Number(digits) * 1024 ** ('KMGTPE'.indexOf(binary) + 1)
    : Number(`${digits}e${exponent ?? DECIMAL_EXPONENT[decimal ?? ''] ?? 0}`);
  return Number.isFinite(value) ? value : null;
}
