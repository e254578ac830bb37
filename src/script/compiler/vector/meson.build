sources += files(
  'bail.c',
  'flow.c',
  'intrinsics.c',
  'kernel_cache.c',
  'symbol_fields.c',
  'symbol_numbers.c',
  'symbols.c',
  'translate.c',
  'uniforms.c',
  'uniforms_in_place.c',
)
