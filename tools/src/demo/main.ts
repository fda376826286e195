import { dirname } from 'node:path';
import { UserError } from '@ws-shared/problems';
import { isolateProcess, toolchainBin } from '@ws-shared/testkit';
import { PROGRAMS } from '../toolchain/programs.js';
import { provide } from '../toolchain/provide.js';
import { showOutage } from './outage.js';
import { runTour } from './tour.js';

function provideEngines(): boolean {
  try {
    provide(
      PROGRAMS.filter(({ name }) => name === 'helm' || name === 'kustomize'),
      dirname(toolchainBin),
    );
    return true;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(error.message);
    return false;
  }
}

const hasEngines = provideEngines();
process.on('exit', isolateProcess());
runTour({ hasEngines, print: console.log });
if (hasEngines) await showOutage(console.log);
