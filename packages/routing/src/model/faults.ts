import type { FieldPath } from '@ws-shared/problems';
import type { Backend, Fault } from './route.js';

export function notAService({ kind, name }: Backend, field: FieldPath): Fault {
  return {
    code: 'resource-backend',
    field,
    message: `Traefik does not serve ${kind} "${name}": it takes only Services as backends`,
    fix: 'Put a Service in front of it, or use a class whose controller serves it.',
  };
}

export function noSuchPort({ namespace, name, port }: Backend, field: FieldPath): Fault {
  return {
    code: 'no-such-port',
    field,
    message:
      port === undefined
        ? `no port of Service ${namespace}/${name} is given`
        : `Service ${namespace}/${name} has no port ${port}`,
    fix: "Use one of the Service's ports.",
  };
}
