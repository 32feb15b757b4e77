import TactusCore

/// A state machine that derives the result of joining a network from a device's `StateChanged` signals.
struct JoinProgress {
    /// The values of `NMDeviceStateReason` that affect the result.
    private enum Reason: Int {
        case noAddress = 5
        case noSecrets = 7
        case supplicantTimeout = 11
        case dhcpFailed = 17
        case ssidNotFound = 53
        case newActivation = 60
    }

    private var hasStarted = false
    private var lastState = DeviceState.disconnected

    /// The error to report if no further state change arrives.
    var timeoutError: WiFiError {
        lastState == .ipConfig ? .noAddress : .other(translatable("the network does not answer"))
    }

    /// Processes a change to `state`, and returns whether the network has been joined.
    mutating func update(_ state: DeviceState, reason number: Int) throws(WiFiError) -> Bool {
        let reason = Reason(rawValue: number)
        defer { lastState = state }
        // The device first deactivates its previous connection, which is not a failure.
        if state == .prepare || reason == .newActivation { hasStarted = state == .prepare }
        guard hasStarted else { return false }
        guard state == .failed || state.number <= DeviceState.disconnected.number else { return state == .activated }

        switch reason {
        // After a rejected password, NetworkManager asks for a secret agent, and there is none.
        case .noSecrets: throw .wrongPassword
        case .ssidNotFound: throw .notFound
        case .noAddress, .dhcpFailed: throw .noAddress
        case .supplicantTimeout: throw timeoutError
        case .newActivation, nil:
            throw .other(translatable("the network could not be joined (NetworkManager's reason \(number))"))
        }
    }
}
