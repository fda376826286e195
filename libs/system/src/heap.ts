/** Left alone, V8 lets a long run's garbage grow to several times its live data. */
export function keepHeapSmall(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=30');
}
