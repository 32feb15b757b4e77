import TactusCore
import TactusDecoding
import TactusServerProtocol

extension SignIn: NetworkJobPerforming {
    package func perform(with client: HTTPClient) throws -> SubsonicAccount.Credential {
        do {
            return try check(.makeToken(password: password), with: client)
        } catch let error as SubsonicClient.APIError where error.rejectsTokens {
            // An `http` URL that redirects to `https` has already sent its query unencrypted.
            guard allowsPlainPassword || url.hasPrefix("https:") || client.isLastServerThisDevice else {
                throw TactusError(
                    translatable("this server needs the password itself, and HTTP does not encrypt it"),
                    code: .plainPasswordRequired, advice: "Use an https URL, or allow it with --plain-password")
            }
            return try check(.password(password), with: client)
        } catch let error as TactusError where error == .invalidServerReply || error.code == .notFound {
            throw TactusError(translatable("there is no Subsonic server at this address"), code: .notFound)
        }
    }

    private func check(_ credential: SubsonicAccount.Credential, with client: HTTPClient) throws
        -> SubsonicAccount.Credential
    {
        try SubsonicClient(SubsonicAccount(url: url, user: user, credential: credential), http: client).ping()
        return credential
    }
}

extension SendReport: NetworkJobPerforming {
    package func perform(with client: HTTPClient) throws -> Bool {
        let (method, parameters): (String, [(String, String)]) =
            switch report {
            case .starSong(let id, let isStarred): (isStarred ? "star" : "unstar", [("id", id)])
            case .starAlbum(let id, let isStarred): (isStarred ? "star" : "unstar", [("albumId", id)])
            case .scrobble(let id, let seconds):
                ("scrobble", [("id", id), ("time", "\(seconds)000"), ("submission", "true")])
            }
        do {
            try SubsonicClient(account, http: client).call(method, parameters, timeout: .seconds(15))
            return true
        } catch let error as SubsonicClient.APIError where !error.isLoginFailure {
            return false
        } catch let error as TactusError where error.code == .notFound || error.code == .invalidData {
            return false
        }
    }
}
