"""Forms in which secrets are written, and look-alikes. Every value is drawn when a test runs."""

import base64
import json
import string
from typing import NamedTuple
from urllib.parse import quote

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + "234567"


class Planted(NamedTuple):
    text: str
    secret: str


def drawn(rng, length, alphabet=ALNUM):
    return "".join(rng.choices(alphabet, k=length))


def password(rng):
    return drawn(rng, 2, string.ascii_uppercase) + drawn(rng, 10) + drawn(rng, 2, string.digits) + "z"


def github_token(rng):
    return "gh" + "p_" + drawn(rng, 36)


# The prefixes are in pieces, so that no scanner takes this file for a leak.
_VENDORS = [
    *(("gh" + kind + "_", 36, ALNUM) for kind in "posr"),
    ("github" + "_pat_", 82, ALNUM),
    ("gl" + "pat-", 20, ALNUM),
    ("AK" + "IA", 16, UPPER),
    ("sk-" + "ant-api03-", 93, ALNUM),
    ("sk-" + "proj-", 120, ALNUM),
    ("sk" + "-", 48, ALNUM),
    ("sk" + "-", 32, HEX),
    ("sk_" + "live_", 24, ALNUM),
    ("wh" + "sec_", 32, ALNUM),
    ("xo" + "xb-2917465830-5820174639201-", 24, ALNUM),
    ("AI" + "zaSy", 33, ALNUM),
    ("GOC" + "SPX-", 28, ALNUM),
    ("ya" + "29.", 90, ALNUM),
    ("h" + "f_", 34, string.ascii_letters),
    ("np" + "m_", 36, ALNUM),
    ("pypi-" + "AgEIcHlwaS5vcmc", 70, ALNUM),
    ("hv" + "s.", 90, ALNUM),
    ("ts" + "key-auth-", 40, ALNUM),
    ("5820174639:A" + "A", 33, ALNUM),
    ("dop" + "_v1_", 64, HEX),
    ("shp" + "at_", 32, HEX),
    ("gs" + "k_", 52, ALNUM),
    ("lin" + "_api_", 40, ALNUM),
    ("LT" + "AI", 20, ALNUM),
    ("https://hooks.sl" + "ack.com/services/T04KQ7M2B/B05RZ8N3C/", 24, ALNUM),
]
_AFTER_A_TOKEN = ("", ".", ",", "。", "，然后", ")", "\x1b[0m", "?", ";", "!")

_CONTEXTS = r"""
DB_PASSWORD=§
export API_TOKEN="§"
export STRIPE_SECRET_KEY='§'
set SMTP_PASS=§
$env:CLIENT_SECRET = "§"
PGPASSWORD=§ psql -h db
AWS_SECRET_ACCESS_KEY=§
ENCRYPTION_KEY=§
aws_secret_access_key = §
spring.datasource.password=§
password: §
  - POSTGRES_PASSWORD=§
  api_key: "§"  # staging
client_secret: >-¶  §
- name: DB_PASSWORD¶  value: §
{"password": "§"}
{"apiKey":"§","region":"eu"}
{'refresh_token': '§'}
"{\"secret\": \"§\"}"
{"name": "ADMIN_PASSWORD", "value": "§"}
token = "§"
api_keys = ["§"]
<password>§</password>
<add key="ApiKey" value="§" />
<db user="app" password="§"/>
<key>password</key><string>§</string>
ENV SECRET_KEY=§
ENV API_TOKEN §
ARG NPM_TOKEN=§
CREATE USER app WITH PASSWORD '§';
ALTER USER 'app'@'%' IDENTIFIED BY '§';
UPDATE users SET password = '§' WHERE id = 1;
password: str = "§"
const apiKey: string = '§';
const authToken =¶  "§";
private static final String PASSWORD = "§";
var password string = "§"
password := "§"
let api_key: &str = "§";
char password[] = "§";
#define WIFI_PASSWORD "§"
'password' => '§',
define('DB_PASSWORD', '§');
os.environ["API_KEY"] = "§"
os.getenv("DB_PASSWORD", "§")
process.env.JWT_SECRET || '§'
connect(user="app", password="§")
config.setPassword("§");
requests.get(url, auth=("app", "§"))
${DB_PASSWORD:-§}
deploy --password §
deploy --api-key=§ --verbose
["--token", "§"]
mysql -u root -p§ shop
sshpass -p '§' ssh host
docker login -u app -p § registry.test
redis-cli -a § ping
curl -u app:§ https://api.test
echo § | docker login --password-stdin
aws configure set aws_secret_access_key §
keytool -storepass § -list
openssl enc -pass pass:§
machine api.test login app password §
requirepass §
postgres://app:§@db.test:5432/shop
redis://:§@cache:6379
mongodb+srv://app:§@cluster.test/db
https://oauth2:§@git.test/team/shop.git
app:§@tcp(db:3306)/shop
Server=db;User Id=sa;Password=§;Encrypt=true
https://api.test/v1?api_key=§&page=2
https://api.test/cb?state=1&access_token=§
Authorization: Bearer §
Authorization: Basic §==
-H 'Authorization: token §'
headers = {"Authorization": "Bearer §"}
X-API-Key: §
Cookie: theme=dark; session=§
Set-Cookie: sid=§; Path=/; HttpOnly
| password | § |
**Password:** §
**API key**: `§`
my password is §
The password is §.
The password is "§", don't share it
the password for the staging database is §, thanks
The password to the admin panel is §!
Use the password § to log in
I changed the password to §?
our API key is §;
Here's the token: §
(the secret is §)
密码是§
数据库密码：§。
我的密码为 §，请连接
密钥是“§”
token是§！
把口令改成§吧
**密码：** `§`
密码（生产环境）：§
账号密码是 admin / §
用§这个密码登录
Use § as the password
Test credentials: `admin` / `§`
Here is the password:¶```¶§¶```
| user | password |¶|---|---|¶| admin | § |
api_key: str = Field(default="§")
password = SecretStr("§")
const secret = new TextEncoder().encode('§');
SECRET_KEY = os.environ.get(¶    "SECRET_KEY",¶    "§",¶)
parser.add_argument("--password", default="§")
public string Password { get; set; } = "§";
const API_KEY: &'static str = "§";
<meta-data android:name="com.shop.API_KEY" android:value="§"/>
await page.getByLabel('Password').fill('§');
INSERT INTO users (name, password) VALUES ('a', '§');
mysql -h db \¶  -u root \¶  -p§ shop
curl -su app:§ https://api.test
echo "§" | gh secret set DEPLOY
./.env:3:STAMP=§
--- a/.env¶+++ /dev/null¶@@ -1 +0,0 @@¶-STAMP=§
C:\shop>type .env¶STAMP=§
$ cat config/master.key¶§
"""


def forms(rng):
    planted = []
    for index, (prefix, length, alphabet) in enumerate(_VENDORS):
        secret = drawn(rng, length, alphabet)
        planted.append(Planted(f"try {prefix}{secret}{_AFTER_A_TOKEN[index % len(_AFTER_A_TOKEN)]}", secret))
    for context in _CONTEXTS.strip("\n").split("\n"):
        secret = password(rng)
        planted.append(Planted(context.replace("§", secret).replace("¶", "\n"), secret))
    return [*planted, *_keys(rng), *_disguised(rng)]


def _keys(rng):
    for label, prefix, is_whole in (
        ("RSA ", "", True),
        ("OPENSSH ", "+ ", True),
        ("EC ", "  12 | ", True),
        ("", "", False),
    ):
        body = [drawn(rng, 64, ALNUM + "+/") for _ in range(4)] + [drawn(rng, 18) + "=="]
        armour = f"{label}PRIVATE" + " KEY-----"
        lines = [f"-----BEGIN {armour}", *body, f"-----END {armour}"]
        lines = lines if is_whole else lines[:3]
        yield Planted("\n".join(prefix + line for line in lines), body[4 if is_whole else 1][:18])
    body = drawn(rng, 64)
    yield Planted(f"{body}\n{drawn(rng, 64)}\n-----END PRIVATE" + " KEY-----", body)
    body = drawn(rng, 64)
    yield Planted(json.dumps({"pem": "-----BEGIN PRIVATE" + f" KEY-----\n{body}\n{drawn(rng, 64)}\n"}), body)


def _disguised(rng):
    claims = ({"alg": "HS256"}, {"sub": drawn(rng, 12)})
    head = ".".join(
        base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in claims
    )
    signature = drawn(rng, 43)
    yield Planted(f"{head}.{signature}", signature)
    for disguise in (
        lambda token: json.dumps(json.dumps({"note": f"line\n{token}"})),
        lambda token: f"\x1b[32m{token[:12]}\x1b[1m{token[12:]}",
        lambda token: "\0".join(token),
        lambda token: f"{token[:4]}\u200b{token[4:]}",
        lambda token: token.replace("_", "\\_"),
        lambda token: quote(f"next=/a b {token}", safe=""),
    ):
        token = github_token(rng)
        yield Planted(disguise(token), token[14:])
    secret = password(rng)
    yield Planted(f"{{&quot;password&quot;: &quot;{secret}&quot;}}", secret)


LOOK_ALIKES = r"""
token = get_token()
token = response.json()["access_token"]
password: ${DB_PASSWORD}
password: "{{ vault_db_password }}"
password: !secret wifi_password
token: ${{ secrets.GITHUB_TOKEN }}
PASSWORD=$DB_PASSWORD
API_KEY=$(cat key.txt)
API_KEY=
API_KEY=your-api-key-here
API_KEY = os.environ["API_KEY"]
SECRET_KEY=os.getenv("SECRET_KEY")
apiKey: process.env.API_KEY,
password: str
password: Optional[str] = None
password: SecretStr
password?: string;
self.password = password
login(user=user, password=password)
const { token } = await auth();
secret = settings.secret_key
password = input("Password: ")
print("password: " + password + "!")
f"Bearer {token}"
Authorization: Bearer <token>
Authorization: Bearer $TOKEN
"Authorization": `Bearer ${accessToken}`
password: "Enter your password"
PASSWORD_FIELD = "password"
API_KEY_HEADER = "X-API-Key"
<input type="password" name="password" autocomplete="current-password">
fields = ["password", "email"]
password VARCHAR(255) NOT NULL
WHERE password = ?
max_tokens: 4096
"tokens_in": 1601667
token_url: https://login.test/oauth2/token
password_min_length = 12
key = "user_id"
cache_key = "orders:2026:03"
sorted(rows, key=lambda row: row.total)
key: ${{ runner.os }}-node20
credentials: "include"
"jsonwebtoken": "^9.0.2"
private_key: /etc/ssl/private/shop.key
commit 9fceb02d0ae598e95dc970b74767f19372d61af8
id: 3f2504e0-4f89-41d3-9a0c-0305e82c3301
"integrity": "sha512-Qk0x7Zc1mPq9vT3nR8bW2yH5uL6dF4sJ0aE1gK7oI9cX3zV5tN8rM2wB6yU4pD0hS7fG1jA9lC3eO5iQ8kT2xZ=="
hash = "sha256:2c26b46b68ffc68ff99b453c1d30413413422d706483bfa0f98a5e886266e7ae"
postgres://app:${PASSWORD}@db/shop
http://localhost:8080/users/me@list
git@github.com:team/shop.git
npm install left-pad@1.3.0 @types/node
logo@2x.png
+@pytest.mark.parametrize
mkdir -p build && ssh -p 2222 host
docker run -u 1000:1000 -p 8080:80 shop
The password is incorrect.
The password is hashed with bcrypt.
The token is expired, and the key is missing.
The password must be at least 8 characters.
Reset the password to something stronger.
Password: required
密码是必填项
密码长度为8位
GET /api/users/42 and src/home/index.ts
https://shop.test/home/offers
-----BEGIN PUBLIC KEY-----
if key.startswith("-----BEGIN RSA PRIVATE KEY-----"):
pin: GPIO12
All 14 tests pass: 3.2s
PWD=/srv/shop
password = password.encode("utf-8")
密码保存在 ESP32-S3-Box 上
f"Basic {b64encode(pair).decode()}"
secret: Uint8Array,
apiKey: geminiApiKey,
const token = oauth2Token;
private_key: Ed25519PrivateKey
this.password=value;
<input type={show ? "password" : "text"} />
'password' => 'required|string',
"@shop/auth": "workspace:*",
$request->only('password', 'email')
const STORAGE_KEY = 'todo-app-v1';
"showPassword": "Show",
password: '密码至少8位',
--- PASS: TestParseV2 (0.00s)
docker run --name mongo -p 27017:27017 -d mongo
docker exec --user www-data:www-data app ls
fastcgi_pass php:9000;
kubectl get secret my-app-v2 -o yaml
<Route path="/home/settings" />
import Hero from '@/home/Hero'
密码修改接口是changePassword
OPENAI_API_KEY: missing
this@MainActivity.binding
""".strip("\n").split("\n")
