/** js-yaml's parser behind one function, which `build` loads only when it is called. */
import { EVENT_ID, type Event, getScalarValue, parseEvents, YAMLException } from 'js-yaml';

export interface YamlEvent {
  readonly kind: 'document' | 'mapping' | 'sequence' | 'end' | 'scalar' | 'alias';
  /** The offset in the text. It is negative for a scalar that is left out. */
  readonly start: number;
  /** The text of a scalar. */
  readonly text: string;
  readonly tag: string;
}

export interface YamlSyntaxError {
  readonly reason: string;
  readonly offset: number;
}

const marker = (kind: YamlEvent['kind'], start = 0): YamlEvent => ({ kind, start, text: '', tag: '' });

function convert(yaml: string, event: Event): YamlEvent {
  switch (event.type) {
    case EVENT_ID.SCALAR: {
      const tag = event.tagStart < 0 ? '' : yaml.slice(event.tagStart, event.tagEnd);
      return { kind: 'scalar', start: event.valueStart, text: getScalarValue(yaml, event), tag };
    }
    case EVENT_ID.MAPPING:
      return marker('mapping', event.start);
    case EVENT_ID.SEQUENCE:
      return marker('sequence', event.start);
    case EVENT_ID.ALIAS:
      return marker('alias', event.anchorStart - 1);
    case EVENT_ID.POP:
      return marker('end');
    default:
      return marker('document');
  }
}

export function parseYamlEvents(yaml: string, maxDepth: number): YamlEvent[] | YamlSyntaxError {
  try {
    return parseEvents(yaml, { maxDepth }).map((event) => convert(yaml, event));
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return { reason: error.reason, offset: error.mark?.position ?? 0 };
  }
}
