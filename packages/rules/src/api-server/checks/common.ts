// The formats and checks that many kinds share.
import { isIP } from 'node:net';
import {
  LABEL_VALUE,
  NAMESPACE,
  PORT_NAME,
  QUALIFIED_NAME,
  type Format,
} from '../../ingress/formats.js';
import { forAll, forItems, matching, type Check, type Checks, type Field } from '../field.js';
import { quantityOf } from '../quantity.js';

export const DNS_LABEL = NAMESPACE;

export const DATA_KEY: Format = {
  fits: (text) => /^[-.\w]{1,253}$/.test(text) && text !== '.' && !text.startsWith('..'),
  rule: 'at most 253 letters, digits, "-", "_" or ".", not starting with ".."',
};

export const INNER_PATH: Format = {
  fits: (text) => !text.startsWith('/') && !text.split('/').includes('..'),
  rule: 'a relative path without ".."',
};

/** The API server still takes leading zeros in its older fields. */
export const IP_ADDRESS: Format = {
  fits: (text) => isIP(text.replace(/\b0+(?=\d)/g, '')) !== 0,
  rule: 'an IP address',
};

export const CIDR: Format = {
  fits: (text) => {
    const [, address = '', bits] = /^(.*)\/(\d+)$/.exec(text) ?? [];
    return IP_ADDRESS.fits(address) && Number(bits) <= (address.includes(':') ? 128 : 32);
  },
  rule: 'a range such as 10.0.0.0/8',
};

/**
 * Checks the format of a list item and refuses an empty one, which `match` alone would pass over.
 */
export const present =
  (format: Format): Check =>
  (one) => {
    if (one.value === '') one.refuse('is empty', 'Fill it in, or remove it.');
    one.match(format);
  };

export const keysMatching =
  (format: Format): Check =>
  (map) => {
    for (const entry of map.entries) {
      if (!format.fits(entry.key)) entry.refuse(`needs a key of ${format.rule}`);
    }
  };

export function labels(map: Field): void {
  keysMatching(QUALIFIED_NAME)(map);
  map.entries.forEach(matching(LABEL_VALUE));
}

export function portNumber(port: Field): void {
  port.require();
  port.within(1, 65535);
}

export function portNumberOrName(port: Field): void {
  port.within(1, 65535);
  if (/^\d+$/.test(port.text ?? '')) {
    port.refuse(
      'is a number in quotes, and so is read as the name of a port',
      'Remove the quotes.',
    );
  } else port.match(PORT_NAME);
}

export function countOrPercent(one: Field, mostPercent = Infinity): void {
  one.within(0);
  if (one.value === '') one.refuse('is empty', 'Fill it in, or remove it.');
  one.match({
    fits: (text) => /^\d+%$/.test(text) && parseInt(text) <= mostPercent,
    rule: `a number without quotes, or a percentage${mostPercent === 100 ? ' up to 100%' : ''}`,
  });
}

export function notNegative(quantity: Field): void {
  if ((quantityOf(quantity.value) ?? 0) < 0) quantity.refuse('may not be negative');
}

function requirement(term: Field): void {
  const [operator, values] = [term.at('operator'), term.at('values')];
  term.at('key').match(QUALIFIED_NAME);
  const when = `with the operator ${operator.text}`;
  if (operator.text === 'In' || operator.text === 'NotIn') values.require(when);
  if (operator.text?.endsWith('Exists') || operator.text === 'DoesNotExist') values.forbid(when);
  if (/^[GL]t$/.test(operator.text ?? '') && !values.isUnknown && values.items.length !== 1)
    values.refuse(`must have one item ${when}`);
}

export const COMMON_CHECKS: Checks = {
  ...forAll('LabelSelector.matchLabels PodSpec.nodeSelector ServiceSpec.selector', labels),
  LabelSelectorRequirement(term) {
    requirement(term);
    term.at('operator').choose('In', 'NotIn', 'Exists', 'DoesNotExist');
    forItems(matching(LABEL_VALUE))(term.at('values'));
  },
  NodeSelectorRequirement(term) {
    requirement(term);
    // Only a term that a pod must meet has its values checked.
    if (term.path.includes('nodeSelectorTerms') && term.parent.key === 'matchExpressions')
      forItems(matching(LABEL_VALUE))(term.at('values'));
  },
  'PodTemplateSpec.metadata'(metadata) {
    labels(metadata.at('labels'));
    const fits = (key: string): boolean => QUALIFIED_NAME.fits(key.toLowerCase());
    keysMatching({ ...QUALIFIED_NAME, fits })(metadata.at('annotations'));
  },
};
