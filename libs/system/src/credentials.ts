/** Hides passwords and tokens in the URLs of a text. An SSH user name is no secret, and stays. */
export function redact(text: string): string {
  return text
    .replace(/(:\/\/)[^\s/:@]*:(?!\d+\/)\S*@/g, '$1***@')
    .replace(/\b(https?:\/\/)[^\s/]*@/gi, '$1***@')
    .replace(/([?&][\w-]*(?:token|password|key|secret)=)[^\s&'"]+/gi, '$1***');
}

/** One line of someone else's text, without the characters that could drive a terminal. */
export function printable(text: string): string {
  return redact(text.replace(/\p{Cc}/gu, ' '));
}
