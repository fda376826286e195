const QUANTITY = /^([-+]?\d*\.?\d*)(?:([KMGTPE])i|([numkMGTPE])|[eE]([-+]?\d+))?$/;

/** The number that a quantity such as `500Mi` stands for. Undefined if it is none. */
export function quantityOf(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  const match = typeof value === 'string' && value.trim() !== '' && QUANTITY.exec(value.trim());
  if (!match) return undefined;
  const [, digits = '', binary, decimal, exponent = '0'] = match;
  const number = /\d/.test(digits) ? digits : '0';
  if (binary) return Number(number) * 1024 ** ('KMGTPE'.indexOf(binary) + 1);
  // A product would round, and then 100m would differ from 0.1.
  return Number(`${number}e${decimal ? 3 * ('num kMGTPE'.indexOf(decimal) - 3) : exponent}`);
}
