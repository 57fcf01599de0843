// Applies the layer's activation to output 0, for a kernel that does not.
kernel void ls_activation_pass(global OUTPUT_TYPE* out, long count, LS_REAL m, LS_REAL n) {
    const long i = get_global_id(0);
    if (i >= count) return;
    const OUTPUT_VALUE_TYPE value = OUTPUT_LOAD(out, i);
    // A NaN stays as it is, and with it the mark of a cell that was never written.
    if (value != value) return;
    const LS_REAL result = ACTIVATION(value, m, n);
    if (OUTPUT_IS_FLOAT || result != (LS_REAL)value) OUTPUT_STORE(out, i, result);
}
