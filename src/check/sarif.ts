/** Findings as SARIF 2.1.0, which code-scanning services read. */
import { plural } from '../core/text/text.js';
import { type Finding, fullName, type RuleName, type Site } from './findings.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

const DESCRIPTIONS: Readonly<Record<RuleName, string>> = {
  'missing-wait': 'An instruction needs an outstanding memory operation to have finished',
  hazard: 'An instruction lacks a guard against what has just run',
  'register-count': "A register is beyond what the kernel's header allocates",
  'lds-size': 'LDS is used beyond what the kernel has',
  'uninitialized-register': 'A register is read though nothing has written or preloaded it',
  'metadata-mismatch': "A kernel's header, its metadata and its code disagree",
  'entry-alignment': "A kernel's entry or descriptor is misplaced",
  'missing-end': 'A path runs off the end of a kernel or a function',
};

/** A finding, and the URI of the file that was given to the checker, which may be a container. */
export interface Located {
  readonly finding: Finding;
  readonly uri: string;
}

export interface SarifRun {
  readonly version: string;
  readonly findings: readonly Located[];
  /** Messages about the inputs that could not be checked. */
  readonly faults: readonly string[];
  /** Gives the URI of a file that a source includes, or that a line table names. */
  uriOf(path: string): string;
}

/** In SARIF's messages, brackets make a link. */
const messageOf = (text: string) => ({ text: text.replace(/[\\[\]]/g, '\\$&') });

function locationOf({ source, address, symbol }: Partial<Site>, uri: string, run: SarifRun) {
  const [line] = source ?? [];
  const physicalLocation = line
    ? {
        artifactLocation: { uri: run.uriOf(line.file) },
        region: { startLine: line.line, startColumn: line.column || 1 },
      }
    : { artifactLocation: { uri }, address: address === undefined ? undefined : { absoluteAddress: address } };
  return { physicalLocation, logicalLocations: symbol ? [{ name: symbol, kind: 'function' }] : undefined };
}

function resultOf({ finding, uri }: Located, ruleIds: readonly string[], run: SarifRun) {
  const { severity, message, fix, cause, instruction, source, otherPlaces, otherSites = [] } = finding;
  const related = [
    ...(source ?? []).slice(1).map((place) => ({ source: [place], message: 'from here' })),
    ...(cause ? [cause] : []),
    ...otherSites.map((site) => ({ ...site, message: 'the same cause shows here' })),
  ];
  const subject = instruction && !source?.[0]?.text ? `'${instruction}': ` : '';
  const others = otherPlaces ? ` The same cause shows at ${plural(otherPlaces, 'other place')}.` : '';
  return {
    ruleId: fullName(finding),
    ruleIndex: ruleIds.indexOf(fullName(finding)),
    level: severity,
    message: messageOf(`${subject}${message}. Fix: ${fix}.${others}`),
    locations: [locationOf(finding, uri, run)],
    relatedLocations: related.map((site, id) => ({
      id,
      ...locationOf(site, uri, run),
      message: messageOf(site.message),
    })),
    occurrenceCount: 1 + (otherPlaces ?? 0),
  };
}

export function sarifLog(run: SarifRun): object {
  const { version, findings, faults } = run;
  const rules = new Map(findings.map(({ finding }) => [fullName(finding), DESCRIPTIONS[finding.rule]]));
  const ruleIds = [...rules.keys()];
  const driver = {
    name: 'Wavesmith',
    version,
    rules: [...rules].map(([id, text]) => ({ id, shortDescription: { text } })),
  };
  const invocation = {
    executionSuccessful: faults.length === 0,
    toolExecutionNotifications: faults.map((fault) => ({ level: 'error', message: messageOf(fault) })),
  };
  const results = findings.map((each) => resultOf(each, ruleIds, run));
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [{ tool: { driver }, invocations: [invocation], columnKind: 'utf16CodeUnits', results }],
  };
}
