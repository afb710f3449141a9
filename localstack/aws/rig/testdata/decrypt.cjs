// Prints a Web Push message. Arguments, in base64url: the private key, the auth secret, the body.
const { createECDH } = require("node:crypto");
const { decrypt } = require("http_ece");

const [key, authSecret, body] = process.argv.slice(2);
const privateKey = createECDH("prime256v1");
privateKey.setPrivateKey(key, "base64url");
process.stdout.write(decrypt(Buffer.from(body, "base64url"), { version: "aes128gcm", privateKey, authSecret }));
