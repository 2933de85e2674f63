package io.tallystream.app.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate for 127.0.0.1: as a Java key store, and as PEM files. */
record Certificate(Path store, Path pem, Path keyPem) {
  static final String PASSWORD = "store-secret";

  static Certificate in(Path folder) throws Exception {
    Path store = folder.resolve("store.p12");
    var keytool = new ArrayList<String>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(List.of("-genkeypair", "-keyalg", "RSA", "-keysize", "2048", "-alias", "it"));
    keytool.addAll(List.of("-dname", "CN=127.0.0.1", "-ext", "SAN=ip:127.0.0.1"));
    keytool.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();

    var keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    byte[] key = keys.getKey("it", PASSWORD.toCharArray()).getEncoded();
    byte[] certificate = keys.getCertificate("it").getEncoded();
    return new Certificate(
        store,
        Files.writeString(folder.resolve("cert.pem"), pem("CERTIFICATE", certificate)),
        Files.writeString(folder.resolve("key.pem"), pem("PRIVATE KEY", key)));
  }

  private static String pem(String kind, byte[] bytes) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(kind, body, kind);
  }
}
