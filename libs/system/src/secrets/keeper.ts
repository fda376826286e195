// Finds the places of an object that hold secret or free-form values.
import { field, isRecord, textAt } from '@ws-shared/manifests/plain';
import { concealLines, concealValues, concealValuesText, type Witness } from './free-form.js';
import { Hidden, mapValues } from './hidden.js';
import { KnownSecrets } from './known.js';
import { hideLogins, isCredential, loginsIn, namesCredential } from './policy.js';

/** kubectl's copy of the whole object. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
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

const DEPLOYER = /^(?:Application(?:Set)?|HelmRelease|HelmChart(?:Config)?|Kustomization)$/;
/** The fields of a deployer that it hands to a chart, a template or a plugin. */
const HANDED_ON =
  /^(?:values(?:Object|Content)?|parameters|set|substitute|elements(?:Yaml)?|env|extVars|tlas)$/;
const HEADERS =
  /^(?:custom(?:Request|Response)Headers|httpHeaders|(?:request|response)HeaderModifier)$/;
const VALUES_FILE = /values[\w.-]*\.ya?ml$/i;

/** What the keys above a value say of it. */
interface Place {
  /** The kind of the nearest object around the value. */
  kind?: string;
  isName?: boolean;
  isHost?: boolean;
  isInSecret?: boolean;
  isInDeployer?: boolean;
}

/** A generator adds a hash to the name that the deployer's file gives. */
const withoutHash = (name = ''): string => name.replace(/-[24-9bcdfghkmt]{10}$/, '');

/** Learns the secret values of objects, and hides them wherever they are nested or copied to. */
export class SecretKeeper extends KnownSecrets {
  private readonly valuesHolders: ReadonlySet<string>;

  /** `valuesHolders` are the names of the ConfigMaps that deployers take values from. */
  constructor(valuesHolders: readonly string[] = []) {
    super();
    this.valuesHolders = new Set(valuesHolders.map(withoutHash));
  }

  /** A copy in which all that may be secret is `Hidden`. Credentials are known from then on. */
  conceal(value: unknown): unknown {
    return this.walk(value, {});
  }

  /** Learns the credentials among a chart's values. */
  learnFrom(values: unknown): void {
    concealValues(this.walk(values, { isInDeployer: true }), this.witness);
  }

  private readonly witness: Witness = (key, text) => {
    if (!isCredential(key, text)) return;
    this.learn(text);
    // The token of an Authorization header is also used without its scheme.
    this.learn(text.replace(/^(?:Bearer|Basic) /i, ''));
  };

  private walk(value: unknown, place: Place): unknown {
    if (typeof value === 'string') return this.text(value, place);
    if (Array.isArray(value)) return value.map((item) => this.walk(item, place));
    // A schema only describes values.
    if (!isRecord(value) || value.kind === 'CustomResourceDefinition') return value;
    const kind = textAt(value, 'kind') ?? place.kind;
    const isInSecret = place.isInSecret || value.kind === 'Secret';
    // A reference to a Secret has its kind too, but no metadata.
    const isWholeSecret = value.kind === 'Secret' && isRecord(value.metadata);
    return mapValues(value, (child, key) => {
      if (key === LAST_APPLIED) return new Hidden(child);
      const isData = key === 'data' || key === 'stringData';
      if ((isInSecret && isData) || (isWholeSecret && !OPEN_IN_A_SECRET.test(key))) {
        return this.secretData(value, key);
      }
      if (value.kind === 'ConfigMap' && isData && isRecord(child)) {
        return mapValues(child, (text, name) => this.configMapEntry(value, name, text));
      }
      const isInDeployer = place.isInDeployer || (key === 'spec' && DEPLOYER.test(kind ?? ''));
      const walked = this.walk(child, {
        kind,
        isInSecret,
        isInDeployer,
        isName: place.isName || NAMING_KEY.test(key),
        isHost: place.isHost || HOST_KEY.test(key),
      });
      // A selector's `values` are labels.
      if (isInDeployer && HANDED_ON.test(key) && !('operator' in value)) {
        return typeof child === 'string'
          ? concealValuesText(child, this.witness, key)
          : concealValues(walked, this.witness);
      }
      if (isInDeployer && /^(?:patch|templatePatch)$/.test(key) && typeof child === 'string') {
        return concealLines(child);
      }
      if (HEADERS.test(key) || (key === 'plugin' && kind === 'Middleware')) {
        return this.headersOrPlugin(walked);
      }
      const isVariable = key === 'value' && namesCredential(textAt(value, 'name') ?? '');
      return isVariable && typeof child === 'string'
        ? concealValues(child, isInDeployer ? this.witness : () => {}, 'password')
        : walked;
    });
  }

  /** The headers that a filter removes are only named. */
  private headersOrPlugin(settings: unknown): unknown {
    const concealed = concealValues(settings, this.witness);
    const remove = field(settings, 'remove');
    return Array.isArray(remove) && isRecord(concealed) ? { ...concealed, remove } : concealed;
  }

  private text(text: string, { isName, isHost }: Place): unknown {
    const shown = hideLogins(text);
    if (shown !== text) {
      for (const login of loginsIn(text)) this.learn(login);
      return new Hidden(text, shown);
    }
    if (isName || (isHost && HOST.test(text))) this.learnName(text);
    return text;
  }

  private configMapEntry(configMap: object, key: string, text: unknown): unknown {
    const name = withoutHash(textAt(configMap, 'metadata', 'name'));
    if (typeof text !== 'string') return this.walk(text, {});
    if (this.valuesHolders.has(name) || VALUES_FILE.test(key)) {
      return concealValuesText(text, this.witness, key);
    }
    return namesCredential(key) ? concealValues(text, () => {}, key) : this.text(text, {});
  }

  private secretData(secret: Record<string, unknown>, key: string): unknown {
    const isArgoCds = field(secret, 'metadata', 'labels', ARGO_CD_SECRET) !== undefined;
    const hide = (value: unknown, name = ''): Hidden => {
      if (typeof value === 'string' || typeof value === 'number') {
        const plain = Buffer.from(`${value}`, key === 'data' ? 'base64' : 'utf8');
        const isPublic =
          isArgoCds && OPEN_IN_ARGO_CD.test(name) && hideLogins(`${plain}`) === `${plain}`;
        if (!isPublic) this.learn(plain);
      }
      return new Hidden(value);
    };
    const data = secret[key];
    return isRecord(data) ? mapValues(data, hide) : hide(data);
  }
}
