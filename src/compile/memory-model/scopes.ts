/** The scopes of atomics and fences, and what each means for the caches of a GPU. */
import type { Target } from '../../target/target.js';

const SCOPES = ['singlethread', 'wavefront', 'workgroup', 'cluster', 'agent', ''] as const;

export interface Scope {
  /** The empty string for the system. */
  readonly name: (typeof SCOPES)[number];
  /** It orders only the accesses of one address space. */
  readonly isOneSpace: boolean;
}

const BY_SPELLING: ReadonlyMap<string, Scope> = new Map(
  SCOPES.flatMap((name): [string, Scope][] => [
    [name, { name, isOneSpace: false }],
    [name ? `${name}-one-as` : 'one-as', { name, isOneSpace: true }],
  ]),
);

/** Gives undefined for a scope that AMD's GPUs do not have. */
export const parseScope = (text: string): Scope | undefined => BY_SPELLING.get(text);

/** The part of the machine that holds all the waves of a scope. */
export enum Reach {
  Wave,
  ComputeUnit,
  /** Several compute units, each with its own first cache. */
  Engine,
  Device,
  System,
}

export function reachOf(name: Scope['name'], { processor, cuMode, tgSplit }: Target): Reach {
  const hasClusters = processor.features.has('gfx1250');
  switch (name) {
    case 'workgroup':
      return tgSplit || (processor.major >= 10 && !cuMode && !hasClusters) ? Reach.Engine : Reach.ComputeUnit;
    case 'cluster':
      return hasClusters ? Reach.Engine : Reach.Device;
    case 'agent':
      return Reach.Device;
    case '':
      return Reach.System;
    default:
      return Reach.Wave;
  }
}
