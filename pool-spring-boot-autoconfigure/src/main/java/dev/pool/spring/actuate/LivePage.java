package dev.pool.spring.actuate;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.util.MimeType;

/**
 * The files under {@code /actuator/pools/ui}. They are served by an operation of the endpoint, and so share its
 * exposure, port and security. Public only for the endpoint and the auto-configuration.
 *
 * <p>Before a write the page asks for {@code ui/csrf}, and finds the name and value of the header that it must send in
 * two headers of the answer. A script of another origin cannot read those, even where CORS lets it read a body.
 */
public final class LivePage {
    static final String FOLDER = "ui";
    static final String CSRF = "csrf";
    static final String CSRF_HEADER = "X-Csrf-Header";
    static final String CSRF_VALUE = "X-Csrf-Value";

    private static final Pattern FILE = Pattern.compile("[A-Za-z][A-Za-z.]{0,40}\\.(html|css|js|svg|txt)");
    private static final Map<String, String> TYPES = Map.of(
            "html",
            "text/html",
            "css",
            "text/css",
            "js",
            "text/javascript",
            "svg",
            "image/svg+xml",
            "txt",
            "text/plain");

    private final Runnable offerCsrfToken;

    /**
     * Makes the page.
     *
     * @param offerCsrfToken adds the token to the answer to this thread's request, if there is one to add
     */
    public LivePage(Runnable offerCsrfToken) {
        this.offerCsrfToken = offerCsrfToken;
    }

    /**
     * Answers a request.
     *
     * @param folder the first step of the path below the endpoint
     * @param file the second
     * @return the file, or 404
     */
    public WebEndpointResponse<Object> serve(String folder, String file) {
        if (folder.equals(FOLDER) && file.equals(CSRF)) {
            offerCsrfToken.run();
            return new WebEndpointResponse<>(WebEndpointResponse.STATUS_NO_CONTENT);
        }
        Matcher name = FILE.matcher(file);
        if (folder.equals(FOLDER) && name.matches()) {
            Resource resource = new ClassPathResource(file, LivePage.class);
            if (resource.exists()) {
                return new WebEndpointResponse<>(
                        resource, MimeType.valueOf(TYPES.get(name.group(1)) + ";charset=UTF-8"));
            }
        }
        return new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
    }
}
