// One commit always gives the same result. `WAVESMITH_TEST_SEED=2 npm test` tries other inputs.
import fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.WAVESMITH_TEST_SEED ?? 0) });
