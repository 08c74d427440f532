namespace n {
template <class T> struct box { T item; };
class c {
  char a = 1;
  int& r;
 public:
  enum class e : char { x } k;
  box<double> b;
  [[gnu::packed]] short s;
  void f();
};
struct d : c { virtual ~d(); };
using u = union { char c; std::uint32_t w; };
}
