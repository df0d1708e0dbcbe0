import { anyOf } from './wording';

export type SettingKind = 'jvm' | 'flag' | 'variable' | 'file' | 'setting';

const unset = String.raw`(?:(?:must|has to|needs to|should) be (?:set|defined|specified|provided|given|configured)|(?:is|are) (?:required|mandatory|missing|empty|unset|undefined)|(?:not|n't) (?:been )?(?:set|defined|specified|provided|configured)|(?:must|can|may) ?not be (?:empty|blank))`;
const setting = String.raw`(?:config(?:uration)?s?(?!\w)|settings?\b|kubeconfig|\boptions?\b|\bflags?\b|\bparameters?\b|propert(?:y|ies)\b|feature[ -]gates?|\benv(?:ironment)?\b)`;
const trouble = String.raw`(?:invalid|illegal|unknown|unsupported|unrecogni[sz]ed|malformed|missing|\bbad\b|wrong|rejected|required|conflict|not (?:valid|found|allowed|supported)|no longer|removed)`;

/** `plain` words mean a bad setting wherever they stand; the others only when the process ends on them. */
export const configWordings: { kind: SettingKind; pattern: RegExp; plain?: true }[] = [
  {
    kind: 'jvm',
    pattern:
      /Invalid (?:maximum|initial|thread) \w{1,10} size|Unrecognized (?:VM option|option: -[XD])|Improperly specified VM option|Initial heap size set to a larger|Too small (?:maximum|initial) heap|Multiple garbage collectors|Error opening zip file or JAR manifest/i,
    plain: true,
  },
  {
    kind: 'flag',
    pattern: anyOf(
      /flag provided but not defined|unknown (?:shorthand |long |short )?flag|flag needs an argument|bad flag syntax|required flags?\b|invalid (?:boolean )?(?:value|argument) .{0,200} for (?:flag |["']?-)/,
      /unrecogni[sz]ed (?:arguments?|option|feature gate)|no such option|(?:unknown|bad|missing required) option|unexpected argument|wasn't expected|arguments (?:are required|were not provided)|invalid choice|unknown command "|not allowed in NODE_OPTIONS|decode configuration from flags/,
      new RegExp(String.raw`(?<![\w-])--[a-z][\w.-]{1,80}[^\n]{0,60}?${unset}`),
    ),
    plain: true,
  },
  {
    kind: 'variable',
    pattern: new RegExp(
      String.raw`\b[A-Z][A-Z\d]{0,40}_[A-Z\d_]{1,80}\b[^\n]{0,60}?(?:${unset}|not found|missing)|KeyError: '[A-Z][A-Z\d_]{2,80}'|(?:[Mm]issing|[Rr]equired|[Ii]nvalid)[^\n]{0,40}?\b[A-Z]{2,40}_[A-Z_]{2,80}|: unbound variable|: parameter not set`,
    ),
    plain: true,
  },
  {
    kind: 'variable',
    pattern: anyOf(
      new RegExp(String.raw`env(?:ironment)?[ _-]?var\w{0,6}[^\n]{0,100}?(?:${unset}|${trouble})`),
      /(?:missing|required|invalid|empty|unset) (?:\w{1,20} )?env(?:ironment|\b)|(?:value:|unwrap.{0,30}|: )NotPresent\b/,
    ),
    plain: true,
  },
  {
    kind: 'setting',
    pattern: anyOf(
      /(?:invalid|bad|incorrect|malformed) (?:\w{1,20} )?config(?:uration)?\b|config(?:uration)? (?:file )?(?:is )?(?:invalid|not valid|validation failed)|misconfigur/,
      /no configuration has been provided|unable to load in-cluster config|Could not resolve placeholder|Failed to bind properties|SRCFG\d{5}|Service host\/port is not set/,
    ),
    plain: true,
  },
  {
    kind: 'file',
    pattern: /\b(?:yaml|toml): (?:line \d|unmarshal errors)|error converting YAML|TOML parse error/,
    plain: true,
  },
  {
    kind: 'file',
    pattern: anyOf(
      /\byaml: |cannot unmarshal|unknown field ["'`]|no kind "\w{1,60}Configuration" is registered|strict decoding error|\btoml: |invalid character '.{1,4}' (?:looking|after|in)|unexpected end of JSON/,
      /yaml\.\w{1,20}\.\w{1,30}Error|(?:Scanner|Parser|JSONDecode|TOMLDecode)Error|(?:YAML|JsonParse|JsonMapping|UnrecognizedProperty|MismatchedInput|InvalidFormat|Scanner)Exception|in JSON at position|is not valid JSON/,
      /missing field|unknown variant|invalid type: |mapping values are not allowed|unknown directive|Error during parsing|error(?:\(s\))? decoding/,
    ),
  },
  {
    kind: 'file',
    pattern:
      /no such file or directory|FileNotFound|NoSuchFileException|\bENOENT\b|is a directory|\bEISDIR\b|(?:file|directory|path)\b[^\n]{0,120}(?:not found|does not exist)/i,
  },
  {
    kind: 'setting',
    pattern: anyOf(
      /(?:Config(?:uration)?|Settings?|Validation|Property|Properties|Usage|Argument|NumberFormat)\w{0,20}(?:Exception|Error)\b|ImproperlyConfigured|validation errors? for|ZodError/,
      /strconv\.\w{1,12}: parsing|time: (?:invalid|unknown|missing) |invalid literal for int|could not convert string|ParseIntError|error parsing regexp|invalid CIDR|unknown time zone|quantities must match/,
      /missing (?:port in address|protocol scheme)|unsupported protocol scheme|too many colons|invalid (?:URL|port)|first path segment in URL|bind: cannot assign requested|EADDRNOTAVAIL|not a valid|not an IP address|cidr not assigned/,
      /must be (?:one of|greater|less|between|positive|at (?:least|most)|an? |specified)|must (?:specify|provide|set) |mutually exclusive|cannot be (?:used|set) (?:together|with)|Invalid value|Required value|Unsupported value/,
      /[a-z] "[\w.-]{1,253}" not found|[a-z]: [\w.-]{1,253} was not found|(?:unknown|invalid|unsupported|unrecognized) (?:[\w-]{1,20} )?(?:provider|level|mode|backend|driver|format|region|plugin|selector)\b|Could not create the Java Virtual Machine/,
      /(?:does not exist|not (?:valid|supported|known))[.,;:] (?:available|valid|supported|allowed|possible) \w{1,30}(?: are)?:/,
      new RegExp(unset),
    ),
  },
  {
    kind: 'setting',
    pattern: anyOf(
      new RegExp(String.raw`${setting}[^\n]{0,80}?${trouble}|${trouble}[^\n]{0,40}?${setting}`),
      new RegExp(
        String.raw`(?:fail\w{0,3}|unable|cannot|could not|couldn't|error)(?: to| while)? (?:pars|load|read|validat|decod|process)\w{0,3} (?:[\w-]{1,30} ){0,3}(?:--[a-z]|${setting})`,
      ),
    ),
  },
];

/** A setting that is merely named. It counts only in last words that no rule explains. */
export const settingMentions: { kind: SettingKind; pattern: RegExp }[] = [
  { kind: 'flag', pattern: /(?<![\w-])--[a-z][\w.-]{1,80}/ },
  { kind: 'variable', pattern: /\b(?!ERR_|SIG)[A-Z][A-Z\d]{1,40}_[A-Z\d_]{2,80}(?==| [a-z]{2,20}\b)/ },
  { kind: 'file', pattern: /\w\.(?:ya?ml|json|toml|conf|cfg|ini|properties|hcl)\b/ },
  { kind: 'setting', pattern: new RegExp(String.raw`(?<!\w)${setting}`, 'i') },
];
