import { field, isRecord } from '@ws-shared/manifests/plain';
import { redact } from '../credentials.js';
import {
  concealCredentials,
  credentialsIn,
  HOLDS_CHART_VALUES,
  PLACEHOLDER,
} from './chart-values.js';
import { Hidden, mapValues } from './hidden.js';
import { MASK } from './lines.js';

/** kubectl's copy of the whole object. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
/** A shorter value, such as `true` or `admin`, would match much that is no secret. */
const MIN_TRACED_LENGTH = 8;
/** Fields that anyone who may list objects can read. */
const NAMING_KEY = /^(?:name|namespace|match|image|secretName|labels|selector)$/;
/** So can a host, if it is one: a password that was copied there by mistake never gets into DNS. */
const HOST_KEY = /^(?:hosts?|hostnames?|dnsNames)$/;
const HOST = /^(?:\*\.)?[a-z\d.:-]+$/;

/** Any other field of a Secret is a value that has slipped out of its place. */
const OPEN_IN_A_SECRET = /^(?:apiVersion|kind|metadata|type|immutable|sops)$/;
/** Argo CD keeps clusters and repositories in Secrets, and copies these keys into Applications. */
const ARGO_CD_SECRET = 'argocd.argoproj.io/secret-type';
const OPEN_IN_ARGO_CD = /^(?:name|server|project|namespaces|type|url)$/;
/** Too common as words to blank. */
const COMMON_WORD = /^(?:password|changeme|postgres|username|database)$/i;

/** What the keys above a value say of it. */
interface Place {
  isName?: boolean;
  isHost?: boolean;
  isInSecret?: boolean;
}

/** Learns the values of Secrets, and hides them wherever they are nested or copied to. */
export class SecretKeeper {
  private readonly traced = new Set<string>();
  private readonly names = new Set<string>();
  /** Longest first: masking a value within another would leave the rest of that one showing. */
  private sorted: string[] | undefined;

  /** A copy in which every Secret's values are `Hidden`. They are known from then on. */
  conceal(value: unknown): unknown {
    return this.walk(value, {});
  }

  private walk(value: unknown, place: Place): unknown {
    if (typeof value === 'string' && (place.isName || (place.isHost && HOST.test(value)))) {
      this.names.add(value);
      this.sorted = undefined;
    }
    if (Array.isArray(value)) return value.map((item) => this.walk(item, place));
    if (!isRecord(value)) return value;
    const holdsChartValues = typeof value.kind === 'string' && HOLDS_CHART_VALUES.test(value.kind);
    // A reference to a Secret has its kind too, but no metadata.
    const isWholeSecret = value.kind === 'Secret' && isRecord(value.metadata);
    const isInSecret = place.isInSecret || value.kind === 'Secret';
    const isArgoCds = field(value, 'metadata', 'labels', ARGO_CD_SECRET) !== undefined;
    return mapValues(value, (child, key) => {
      if (key === LAST_APPLIED) return new Hidden(child);
      if (holdsChartValues && key === 'spec') {
        for (const credential of credentialsIn(child)) this.learn(credential);
        return concealCredentials(this.walk(child, place));
      }
      const holdsValues =
        (isInSecret && (key === 'data' || key === 'stringData')) ||
        (isWholeSecret && !OPEN_IN_A_SECRET.test(key));
      if (!holdsValues) {
        const isName = place.isName || NAMING_KEY.test(key);
        return this.walk(child, { isInSecret, isName, isHost: place.isHost || HOST_KEY.test(key) });
      }
      const hide = (secret: unknown, name = ''): Hidden => {
        if (typeof secret === 'string' || typeof secret === 'number') {
          const plain = Buffer.from(`${secret}`, key === 'data' ? 'base64' : 'utf8');
          const isOpen =
            isArgoCds && OPEN_IN_ARGO_CD.test(name) && redact(`${plain}`) === `${plain}`;
          if (!isOpen) this.learn(plain);
        }
        return new Hidden(secret);
      };
      return isRecord(child) ? mapValues(child, hide) : hide(child);
    });
  }

  /** Makes a value known, in clear and in base64. */
  learn(value: string | Buffer): void {
    const text = value.toString().trim();
    if (text.length < MIN_TRACED_LENGTH || PLACEHOLDER.test(text) || COMMON_WORD.test(text)) return;
    this.traced.add(text).add(Buffer.from(value).toString('base64'));
    this.sorted = undefined;
  }

  /** The known values, less those that are part of a name: a database is often named for its app. */
  get values(): readonly string[] {
    if (this.sorted === undefined) {
      const names = [...this.names].join('\n');
      this.sorted = [...this.traced]
        .filter((value) => !names.includes(value))
        .sort((a, b) => b.length - a.length);
    }
    return this.sorted;
  }

  /** Plain data that is safe to show, given the values that are known so far. */
  mask(value: unknown): unknown {
    if (value instanceof Hidden) return this.maskText(value.shown);
    if (typeof value === 'string') return this.maskText(value);
    if (Array.isArray(value)) return value.map((item) => this.mask(item));
    if (!isRecord(value)) return value;
    return mapValues(value, (child) => this.mask(child));
  }

  maskText(text: string): string {
    if (text.length < MIN_TRACED_LENGTH) return text;
    return this.values.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  }
}
