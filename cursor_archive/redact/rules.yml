# What the rules know, apart from tokens with a shape of their own (vendor_rules.yml).

# Text in lower case, one of which stands wherever a kind of rule applies. A short word is a cue only
# with one of the signs that can end a name, which `~` stands for. Any sign beyond ASCII is `?`.
cues:
  name: [pass, pwd, pw~, psw~, psk~, secret, token, key, auth~, authorization, cred, cookie, salt, pepper,
    jwt, bearer, sessid, sessionid, session_id, mnemonic, sig~, signature, pin~, pincode, pat~, phrase]
  nearby: [password, passwd, passphrase, secret, credential, creds, api key, api_key, apikey, api-key, my key,
    "login ", _auth=, jwt., auth(, authentication, authorization, unseal, mysql, sequelize, btoa(, superuser,
    "login:", " pass ", " -p", " -u ", bcrypt.hash, pdo(, "sqlplus ", "twine ", add_user, ".env:", ".env`", ".env\n"]
  url: ["://"]
  bearer: ["bearer "]
  private-key: [private key, private-lines, mii, migh, migk, migt, mhccaqee, mc4caqaw, b3blbnnzac1r]
  home: [users/, 'users\', home/, 'home\', documents and settings]
  root: [/root/]
  slug: [users-, home-]
  address: ["@"]
  file: ["+++ ", "--- a/", ".env:", "\n```", "**file:** ", "<summary>? ", "cat ", "type .", "get-content "]

# Passwords known by the command or call around them. `cue` is looked for first, in lower case, and the
# pattern is then tried on that line. VALUE stands for a quoted or a bare argument.
phrases:
  - cue: mysql
    pattern: '\bmysql\w*\b[^|;&\n]{0,300}? -p(?=\S)VALUE'
  - cue: mariadb
    pattern: '\bmariadb[\w-]*\b[^|;&\n]{0,300}? -p(?=\S)VALUE'
  - cue: sshpass
    pattern: '\bsshpass +-p *VALUE'
  - cue: login
    pattern: '\b(?:docker|podman|az|oc|helm registry|cf|skopeo) login\b[^|;&\n]{0,300}? -p[ =]VALUE'
  - cue: mongo
    pattern: '(?<!name )\bmongo\w*\b[^|;&\n]{0,300}? -p +VALUE'
  - cue: mosquitto
    pattern: '\bmosquitto_\w+\b[^|;&\n]{0,300}? -P +VALUE'
  - cue: sqlcmd
    pattern: '\bsqlcmd\b[^|;&\n]{0,300}? -P *VALUE'
  - cue: ldap
    pattern: '\bldap(?:search|add|modify|delete|whoami)\b[^|;&\n]{0,300}? -w +VALUE'
  - cue: 'zip '
    pattern: '\b(?:un)?zip\b[^|;&\n]{0,300}? -P +VALUE'
  - cue: redis-cli
    pattern: '\bredis-cli\b[^|;&\n]{0,300}? -a +VALUE'
  - cue: htpasswd
    pattern: '\bhtpasswd +-\w*b\w* +\S+ +\S+ +VALUE'
  - cue: curl
    pattern: '\bcurl\b[^|;&\n]{0,2000}? (?:-[a-zA-Z]*u *|--(?:proxy-)?user[ =])["'']?[^\s:"''$]{0,100}:VALUE'
  - cue: 'curl '
    pattern: '\bcurl\b[^|;&\n]{0,2000}? (?:-b|--cookie) +["'']?\w+=VALUE'
  - cue: ' -u '
    pattern: ' -u +(?P<bare>[\w-]{12,200}):(?:\s|$)'
  - cue: '"d"'
    pattern: '"(?:d|p|q|dp|dq|qi)": ?"(?P<bare>[\w-]{40,})"'
  - cue: '"p"'
    pattern: '"(?:p|q|dp|dq|qi)": ?"(?P<bare>[\w-]{40,})"'
  - cue: <rsakeyvalue>
    pattern: '<(?:D|P|Q|DP|DQ|InverseQ)>(?P<bare>[\w+/=]{20,})<'
  - cue: echo
    pattern: '\becho +(?:-n +)?VALUE *\|[^|\n]{0,200}(?:-stdin\b|sudo -S\b|--with-token\b|chpasswd\b|\bsecrets? \w|vercel env add)'
  - cue: secret set
    pattern: '\bsecret set\b[^|;&\n]{0,300}? (?:-b|--body|--value)[ =]VALUE'
  - cue: securestring
    pattern: '(?i)ConvertTo-SecureString +(?:-String +)?(?=["''])VALUE'
  - cue: identified
    pattern: '(?i)\bidentified (?:with \w+ )?(?:by|as) (?:password )?(?=["'']|\S*\d)VALUE'
  - cue: 'password for '
    pattern: '(?i)\bset password for \S+ *= *(?:password\()?(?=["''])VALUE'
  - cue: auth
    pattern: '(?:\bauth *= *|(?:Basic|Digest)Auth\w*)\(\s*[^,()\n]{1,100}, *(?=["''])VALUE *\)'
  - cue: login(
    pattern: '\blogin\(\s*[^,()\n]{1,100}, *(?=["''])VALUE *\)'
  - cue: credential(
    pattern: 'Credential\(\s*[^,()\n]{1,100}, *(?=["''])VALUE'
  - cue: getconnection(
    pattern: '\bgetConnection\([^,()\n]{1,300},[^,()\n]{1,100}, *(?=["''])VALUE'
  - cue: wifi.begin(
    pattern: '\bWiFi\.begin\([^,()\n]{1,100}, *(?=["''])VALUE'
  - cue: '@tcp('
    pattern: '\b\w{1,64}:(?P<bare>[^\s"''`]{1,200})@tcp\('

# Words that end a name and leave it as secret as it was: PASSWORD_PROD.
variants: >-
  prod production dev development staging stage test live local old new value val b64 base64 hex plain
  plaintext raw string str default primary secondary backup confirm confirmation v

# Words that end the name of something about a secret: TOKEN_URL.
descriptions: >-
  id ids url uri endpoint path file dir name names type kind length len size count limit header field label
  prefix suffix pattern regex format expiry expires expiration ttl at time timeout version arn ref hint
  policy env var error message address class

# Values that say that there is no value.
absent: >-
  null none nil undefined true false yes no on off empty required optional unset hidden masked todo tbd n/a
  na include omit missing found unchanged hashed plaintext enabled disabled random bcrypt argon2 workspace:* workspace:^ same-origin string boolean number

# A bare word made only of these is a variable or a type.
code: >-
  a access account admin any api app arg args argv array async auth await bearer body bool boolean buf buffer
  byte bytes cached cfg char check ciphertext client column config confirm const context control cookie cookies
  credential credentials creds crypto csrf ctx current dat data database db decoded decrypted default def
  dict digest dto email encoded encrypted entered entry env error existing expected field fn form func
  function generated get given hash hashed header headers id in info input int integer item json jwt key
  keys lambda last let list local login map maybe model name new next number obj object of old opt option
  optional options opts param params pass passphrase passwd password passwords payload plain prev private
  prompt props provided provider proxy public pw pwd raw read redis refresh request req res resp response
  result return rsa salt saved schema secret secrets secure self server service session set settings signing
  smtp store stored str string temp text this tmp tok token tokens type typeof u unknown updated user
  username val value var varchar vec void

# Words of prose about a secret, as in "the password is wrong".
prose: >-
  a about above again all also always an and any are as at bad be been being below blank both but by can
  cannot characters correct could do does done each either else empty enough enter every fine first for from
  given good has have here how if in incorrect insecure into invalid is it its just kept known least left
  like long lost made may more must my new no none not now null of ok okay old on one only or other our
  private public ready reset right safe same secret secure see sent set short should shown simple so some
  still strong such than that the their then there these they this those to too true unique unknown unset
  up use used valid was we weak were what when where which who why will with wrong you your

# Masked where they are given as a secret, and left elsewhere: they are ordinary words too.
common: >-
  admin123 administrator changeit changeme database development elasticsearch keycloak localhost minioadmin
  mosquitto password postgres postgresql production rabbitmq root testing username wordpress
