import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.KeyStore;
import java.security.Provider;
import java.security.Security;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.TrustManagerFactory;

/**
 * An echo server on a free port of loopback, on the JDK's TLS or Bouncy Castle's.
 *
 * <p>Usage: java EchoServer.java IDENTITY.p12 [--bouncy-castle] [--tls12] [--ask]. The store's password is "test".
 * With --ask, a client must show the server's own certificate.
 */
public class EchoServer {
    public static void main(String[] arguments) throws Exception {
        var options = List.of(arguments);
        Provider provider = options.contains("--bouncy-castle") ? bouncyCastle() : Security.getProvider("SunJSSE");
        char[] password = "test".toCharArray();
        var store = KeyStore.getInstance(new File(arguments[0]), password);
        var keys = KeyManagerFactory.getInstance("PKIX", provider);
        keys.init(store, password);
        var trust = TrustManagerFactory.getInstance("PKIX", provider);
        trust.init(store);
        var context = SSLContext.getInstance("TLS", provider);
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);

        var loopback = InetAddress.getByName("127.0.0.1");
        var listener = (SSLServerSocket) context.getServerSocketFactory().createServerSocket(0, 128, loopback);
        listener.setEnabledProtocols((options.contains("--tls12") ? "TLSv1.3 TLSv1.2" : "TLSv1.3").split(" "));
        listener.setNeedClientAuth(options.contains("--ask"));
        System.out.println("ACCEPT 127.0.0.1:" + listener.getLocalPort());
        while (true) {
            Socket socket = listener.accept();
            new Thread(() -> echo(socket)).start();
        }
    }

    /** Loads by name, so that the JDK's provider can be tested without Bouncy Castle installed. */
    static Provider bouncyCastle() throws ReflectiveOperationException {
        Object primitives = Class.forName("org.bouncycastle.jce.provider.BouncyCastleProvider").getConstructor().newInstance();
        Class<?> tls = Class.forName("org.bouncycastle.jsse.provider.BouncyCastleJsseProvider");
        return (Provider) tls.getConstructor(Provider.class).newInstance(primitives);
    }

    static void echo(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            socket.getInputStream().transferTo(socket.getOutputStream());
        } catch (IOException e) {
            System.err.println(e);
        }
    }
}
