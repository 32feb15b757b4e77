/// Returns the object for the `context` pointer that a C library passes to a callback, without retaining it.
func unretained<Object: AnyObject>(_ context: UnsafeMutableRawPointer?, as _: Object.Type) -> Object {
    guard let context else { preconditionFailure("a C library lost its callback's context") }
    return Unmanaged<Object>.fromOpaque(context).takeUnretainedValue()
}
