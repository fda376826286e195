/**
 * Reads one of Argo CD's globs. `**` matches any text. So does `*`, and `?` matches any character,
 * unless they are to stop at a slash.
 */
export function globPattern(glob: string, { stopsAtSlash = false } = {}): RegExp {
  const character = stopsAtSlash ? '[^/]' : '.';
  let depth = 0;
  const source = glob.replace(/\\.|\[!?[^\]]+\]|\*+|[^\w/]/g, (token) => {
    if (token.startsWith('*')) return token === '*' ? `${character}*` : '.*';
    if (token === '?') return character;
    if (token.length > 2) return token.replace(/^\[!/, '[^');
    if (token === '{') depth += 1;
    else if (token === '}' && depth > 0) depth -= 1;
    else if (token !== ',' || depth === 0) return token.slice(-1).replace(/\W/, '\\$&');
    return { '{': '(?:', '}': ')', ',': '|' }[token];
  });
  try {
    return new RegExp(`^${source}$`);
  } catch {
    // Argo CD takes a glob that it cannot read to match nothing.
    return /(?!)/;
  }
}
