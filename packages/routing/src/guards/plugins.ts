// What the usual Traefik plugins are for. Users choose a plugin's name, so only its module tells.

/** What a plugin, or a middleware that is not among the resources, is known or stated to be for. */
export type Role = 'authentication' | 'allow-list' | 'other';

/** The modules on github.com, in lower case. */
const MODULES: Record<Role, readonly string[]> = {
  authentication: [
    'sevensolutions/traefik-oidc-auth',
    'lukaszraczylo/traefikoidc',
    'wiltonsr/ldapauth',
    'agilezebra/jwt-middleware',
    'muxiu1997/traefik-github-oauth-plugin',
    'luizfonseca/traefik-github-oauth-plugin',
    'gwojda/keycloakopenid',
  ],
  'allow-list': [],
  // A plugin that turns away known attackers, or whole countries, still lets strangers in.
  other: [
    'maxlerebourg/crowdsec-bouncer-traefik-plugin',
    'pascalminder/geoblock',
    'nscuro/traefik-plugin-geoblock',
    'tommoulard/fail2ban',
    'acouvreur/traefik-modsecurity-plugin',
    'madebymode/traefik-modsecurity-plugin',
    'acouvreur/sablier',
    'sablierapp/sablier',
    'sablierapp/sablier-traefik-plugin',
    'soulbalz/traefik-real-ip',
    'bettercorp/cloudflarewarp',
    'traefik/plugin-rewritebody',
    'packruler/rewrite-body',
    'packruler/traefik-themepark',
  ],
};

export function roleOfModule(moduleName: string): Role | undefined {
  const path = moduleName.toLowerCase().replace(/^github\.com\//, '');
  return (Object.keys(MODULES) as Role[]).find((role) => MODULES[role].includes(path));
}
