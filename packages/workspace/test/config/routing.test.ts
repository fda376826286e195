import { parseConfig } from '@ws-shared/workspace/config';
import { expect, it } from 'vitest';

const withExpectation = (text) => `environments:\n  lab:\n    expectations:\n      - { ${text} }\n`;

it.for([
  ['service: a', /:4: .*needs either "url" or "host"/],
  ['url: "http://a.example.com"', /needs either "service" or "served"/],
  ['url: a.example.com, service: a', /url: must be an http/],
  ['url: "http://a.example.com", served: false, port: 80', /port: goes only with "service"/],
  ['host: a.example.com', /needs "public: true" or/],
  ['host: a.example.com, public: false, service: a', /service: goes only with "url"/],
  ['host: a.example.com, pubilc: false', /Did you mean "public"/],
])('refuses an expectation that could not be checked: %s', ([text, message]) => {
  expect(() => parseConfig(withExpectation(text))).toThrow(message);
});

it('refuses an environment that mixes TLS modes, but not one that switches a mode off', () => {
  const withTls = (tls) => `environments:\n  lab:\n    values:\n      tls: { ${tls} }\n`;
  expect(() => parseConfig(withTls('issuer: acme, selfSigned: true'))).toThrow(
    /:4: .*issuer and selfSigned exclude each other/,
  );
  expect(() => parseConfig(withTls('issuer: "", selfSigned: true'))).not.toThrow();
});
